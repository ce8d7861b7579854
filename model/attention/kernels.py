# mypy: ignore-errors
"""Triton kernels for disentangled attention: FlashAttention's tiling, with the relative terms picked inside each tile.

Q, K, V and their like are (batch, length, heads, size). BY_QUERY and BY_KEY are (heads, batch, length, rows): each
token's scores against the three tables, laid end to end. Coordinates are (batch, 3, length).
"""

import triton
import triton.language as tl

HIDDEN = tl.constexpr(-1e30)  # finite, so that a tile of nothing but padding gives no NaN
#: Triton would compile again for multiples of 16, and run a program that the self-check has not seen.
VARYING = ["length", "seed"]


@triton.jit
def _rows(COORDINATES, i, j, length, AXIS: tl.constexpr, K1: tl.constexpr, K2: tl.constexpr):
    """A tile's clipped distances both ways, the axis's k, and the row where its table has distance zero."""
    k: tl.constexpr = K1 if AXIS == 0 else K2
    first: tl.constexpr = 0 if AXIS == 0 else 2 * K1 + (AXIS - 1) * 2 * K2
    along = COORDINATES + AXIS * length
    distance = tl.load(along + i, i < length, 0)[:, None] - tl.load(along + j, j < length, 0)[None, :]
    return tl.minimum(tl.maximum(distance, -k), k - 1), tl.minimum(tl.maximum(-distance, -k), k - 1), k, first + k


@triton.jit
def _scores(q, k, BY_QUERY, BY_KEY, COORDINATES, i, j, live, length, scale, K1: tl.constexpr, K2: tl.constexpr):
    rows: tl.constexpr = 2 * K1 + 4 * K2
    scores = tl.dot(q, tl.trans(k), input_precision="ieee")
    for axis in tl.static_range(3):
        forth, back, _, middle = _rows(COORDINATES, i, j, length, axis, K1, K2)
        scores += tl.load(BY_QUERY + (i[:, None] * rows + middle + forth), live, 0.0).to(tl.float32)
        scores += tl.load(BY_KEY + (j[None, :] * rows + middle + back), live, 0.0).to(tl.float32)
    return tl.where(live, scores * scale, HIDDEN)


@triton.jit
def _kept(seed, i, j, length, dropout):
    """Dropout's factor for a tile, the same in the forward and backward passes."""
    return tl.where(tl.rand(seed, i[:, None] * length + j[None, :]) >= dropout, 1 / (1 - dropout), 0.0)


@triton.jit
def _spread(TARGET, token, present, distance, grad, live, k, ALONG: tl.constexpr):
    """Add a tile's gradients to the rows that its pairs picked.

    Most pairs are clipped to an end of the table, so those are summed in registers before the atomic add.
    """
    inner = live & (distance > -k) & (distance < k - 1)
    tl.atomic_add(TARGET + (tl.expand_dims(token, ALONG) + distance), grad, inner, sem="relaxed")
    tl.atomic_add(TARGET + (token - k), tl.sum(tl.where(distance == -k, grad, 0.0), ALONG), present, sem="relaxed")
    tl.atomic_add(
        TARGET + (token + k - 1), tl.sum(tl.where(distance == k - 1, grad, 0.0), ALONG), present, sem="relaxed"
    )


@triton.jit(do_not_specialize=VARYING)
def forward(
    Q, K, V, BY_QUERY, BY_KEY, COORDINATES, VISIBLE, OUT, LOG_SUMS, length, scale, dropout, seed,
    HEADS: tl.constexpr, SIZE: tl.constexpr, WIDE: tl.constexpr, K1: tl.constexpr, K2: tl.constexpr,
    DROPOUT: tl.constexpr, QUERIES: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    """One program for each tile of queries, head and sample."""
    head, sample = tl.program_id(1).to(tl.int64), tl.program_id(2).to(tl.int64)
    content, flat = (sample * length * HEADS + head) * SIZE, head * tl.num_programs(2) + sample
    tables, coordinates = flat * length * (2 * K1 + 4 * K2), COORDINATES + sample * 3 * length
    i, d = tl.program_id(0) * QUERIES + tl.arange(0, QUERIES), tl.arange(0, WIDE)
    at_i, in_i = content + (i[:, None] * HEADS * SIZE + d[None, :]), (i[:, None] < length) & (d[None, :] < SIZE)
    q = tl.load(Q + at_i, in_i, 0.0)

    highest = tl.full([QUERIES], HIDDEN, tl.float32)
    total = tl.zeros([QUERIES], tl.float32)
    out = tl.zeros([QUERIES, WIDE], tl.float32)
    for start in range(0, length, KEYS):
        j = start + tl.arange(0, KEYS)
        at_j, in_j = content + (j[:, None] * HEADS * SIZE + d[None, :]), (j[:, None] < length) & (d[None, :] < SIZE)
        k, v = tl.load(K + at_j, in_j, 0.0), tl.load(V + at_j, in_j, 0.0)
        live = (i[:, None] < length) & (tl.load(VISIBLE + sample * length + j, j < length, 0) != 0)[None, :]
        scores = _scores(q, k, BY_QUERY + tables, BY_KEY + tables, coordinates, i, j, live, length, scale, K1, K2)
        higher = tl.maximum(highest, tl.max(scores, 1))
        weights, shrink = tl.exp(scores - higher[:, None]), tl.exp(highest - higher)
        highest, total = higher, total * shrink + tl.sum(weights, 1)
        if DROPOUT:
            weights *= _kept(seed + flat, i, j, length, dropout)
        out = out * shrink[:, None] + tl.dot(weights.to(v.dtype), v, input_precision="ieee")
    tl.store(OUT + at_i, (out / total[:, None]).to(q.dtype), in_i)
    tl.store(LOG_SUMS + flat * length + i, highest + tl.log(total), i < length)


@triton.jit(do_not_specialize=VARYING)
def backward(
    Q, K, V, BY_QUERY, BY_KEY, COORDINATES, VISIBLE, D_OUT, LOG_SUMS, DELTAS, D_Q, D_K, D_V, D_BY_QUERY, D_BY_KEY,
    length, scale, dropout, seed,
    HEADS: tl.constexpr, SIZE: tl.constexpr, WIDE: tl.constexpr, K1: tl.constexpr, K2: tl.constexpr,
    DROPOUT: tl.constexpr, QUERIES: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    """One program for each tile of keys, head and sample. DELTAS is the sum of OUT * D_OUT for each query."""
    rows: tl.constexpr = 2 * K1 + 4 * K2
    head, sample = tl.program_id(1).to(tl.int64), tl.program_id(2).to(tl.int64)
    content, flat = (sample * length * HEADS + head) * SIZE, head * tl.num_programs(2) + sample
    tables, coordinates = flat * length * rows, COORDINATES + sample * 3 * length
    j, d = tl.program_id(0) * KEYS + tl.arange(0, KEYS), tl.arange(0, WIDE)
    at_j, in_j = content + (j[:, None] * HEADS * SIZE + d[None, :]), (j[:, None] < length) & (d[None, :] < SIZE)
    k, v = tl.load(K + at_j, in_j, 0.0), tl.load(V + at_j, in_j, 0.0)
    visible = tl.load(VISIBLE + sample * length + j, j < length, 0) != 0

    d_k, d_v = tl.zeros([KEYS, WIDE], tl.float32), tl.zeros([KEYS, WIDE], tl.float32)
    for start in range(0, length, QUERIES):
        i = start + tl.arange(0, QUERIES)
        at_i, in_i = content + (i[:, None] * HEADS * SIZE + d[None, :]), (i[:, None] < length) & (d[None, :] < SIZE)
        q, d_out = tl.load(Q + at_i, in_i, 0.0), tl.load(D_OUT + at_i, in_i, 0.0)
        live = (i[:, None] < length) & visible[None, :]
        scores = _scores(q, k, BY_QUERY + tables, BY_KEY + tables, coordinates, i, j, live, length, scale, K1, K2)
        weights = tl.where(live, tl.exp(scores - tl.load(LOG_SUMS + flat * length + i, i < length, 0.0)[:, None]), 0.0)
        used, d_weights = weights, tl.dot(d_out, tl.trans(v), input_precision="ieee")
        if DROPOUT:
            kept = _kept(seed + flat, i, j, length, dropout)
            used, d_weights = used * kept, d_weights * kept
        d_scores = weights * (d_weights - tl.load(DELTAS + flat * length + i, i < length, 0.0)[:, None]) * scale
        d_v += tl.dot(tl.trans(used.to(v.dtype)), d_out, input_precision="ieee")
        d_k += tl.dot(tl.trans(d_scores.to(q.dtype)), q, input_precision="ieee")
        tl.atomic_add(D_Q + at_i, tl.dot(d_scores.to(k.dtype), k, input_precision="ieee"), in_i, sem="relaxed")
        for axis in tl.static_range(3):
            forth, back, limit, middle = _rows(coordinates, i, j, length, axis, K1, K2)
            _spread(D_BY_QUERY + tables, i * rows + middle, i < length, forth, d_scores, live, limit, 1)
            _spread(D_BY_KEY + tables, j * rows + middle, visible, back, d_scores, live, limit, 0)
    tl.store(D_K + at_j, d_k, in_j)
    tl.store(D_V + at_j, d_v.to(v.dtype), in_j)
