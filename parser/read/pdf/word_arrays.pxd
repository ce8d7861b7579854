cimport cython

@cython.locals(boxes=double[:, :])
cdef _boxes(
    const double[:, :] origins, const double[:, :] directions, const double[:] lengths, const double[:] sizes,
    double above, double below,
)
