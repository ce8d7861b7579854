"""Time and peak memory of ERNIE-Layout beside LayoutLM and DeBERTa of the same size, at 561 tokens, on any device.

python benchmarks/model_speed.py [--device cuda] [--batch-size N] [--only inference]

ERNIE-Layout reads 512 text tokens and an image, so its time includes the visual encoder. The others read 561 text
tokens. Weights are random. Each model has its own process, and they take turns, so that noise hits them alike.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection

import torch
import transformers

from ernie_layout.model import ErnieLayoutConfig, ErnieLayoutModel
from ernie_layout.model.inference import DTYPES, choose_device, choose_precision

TOKENS, TEXT_TOKENS = 561, 512
SIZES = {"base": (12, 768, 12), "large": (24, 1024, 16), "tiny": (2, 64, 4)}


def build(name: str, size: str) -> torch.nn.Module:
    layers, width, heads = SIZES[size]
    sizes = {"num_hidden_layers": layers, "hidden_size": width, "num_attention_heads": heads}
    sizes |= {"intermediate_size": 4 * width, "vocab_size": 30522, "max_position_embeddings": TOKENS}
    if name == "LayoutLM":
        return transformers.LayoutLMModel(transformers.LayoutLMConfig(**sizes))
    if name == "DeBERTa":  # microsoft/deberta-base's attention
        relative = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "max_relative_positions": 512}
        return transformers.DebertaModel(transformers.DebertaConfig(**sizes, **relative, position_biased_input=False))
    return ErnieLayoutModel(ErnieLayoutConfig(**sizes, attention_kernel=name.split()[-1]))


def page(name: str, batch: int) -> dict[str, torch.Tensor]:
    """Two columns of lines of twelve tokens."""
    length = TEXT_TOKENS if name.startswith("ERNIE") else TOKENS
    line, place = torch.arange(length) // 12, torch.arange(length) % 12
    x, y = 60 + line // 24 * 450 + place * 34 + torch.randint(20, (batch, length)), 60 + line % 24 * 36
    inputs = {"input_ids": torch.randint(1000, 30000, (batch, length)), "attention_mask": torch.ones_like(x)}
    if name != "DeBERTa":
        inputs["bbox"] = torch.stack(torch.broadcast_tensors(x, y, x + 30, y + 12), dim=-1)
    if name.startswith("ERNIE"):
        inputs["pixel_values"] = 255 * torch.rand(batch, 3, 224, 224)
    return inputs


def stepper(name: str, training: bool, args: argparse.Namespace) -> Callable[[], None]:
    torch.manual_seed(0)
    model = build(name, args.size).to(args.device).train(training)
    inputs = {key: value.to(args.device) for key, value in page(name, args.batch_size).items()}
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)

    def step() -> None:
        mixed = torch.autocast(args.device.type, DTYPES[args.precision], enabled=args.precision != "fp32")
        with torch.set_grad_enabled(training), mixed:
            hidden = model(**inputs).last_hidden_state
        if training:
            hidden[..., 0].float().square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
        if args.device.type != "cpu":
            torch.accelerator.synchronize(args.device)

    return step


def serve(pipe: Connection, name: str, training: bool, args: argparse.Namespace) -> None:
    """Time a step whenever asked, and at last give the peak memory in MB."""
    step = stepper(name, training, args)
    for _ in range(1 if args.device.type == "cpu" else 5):
        step()
    pipe.send(None)
    while pipe.recv():
        start = time.perf_counter()
        step()
        pipe.send(time.perf_counter() - start)
    if args.device.type == "cuda":
        pipe.send(torch.cuda.max_memory_allocated(args.device) / 2**20)
    else:
        pipe.send(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))


def compare(names: list[str], training: bool, args: argparse.Namespace) -> None:
    context, pipes = multiprocessing.get_context("spawn"), {}
    for name in names:
        pipes[name], theirs = context.Pipe()
        context.Process(target=serve, args=(theirs, name, training, args), daemon=True).start()
        theirs.close()
        pipes[name].recv()

    def ask(name: str, again: bool) -> float:
        pipes[name].send(again)
        return pipes[name].recv()

    rounds = [{name: ask(name, True) for name in names} for _ in range(args.repeats)]
    for name in names:
        seconds = statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times[name] / times["LayoutLM"] for times in rounds)
        mode = "training" if training else "inference"
        print(f"| {mode} | {name} | {1000 * seconds:.0f} | {ratio:.2f} | {ask(name, False):.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device")
    parser.add_argument("--precision", choices=["auto", *DTYPES], default="auto")
    parser.add_argument("--size", choices=SIZES, default="base")
    parser.add_argument("--batch-size", type=int, help="default: 1 on a CPU, 16 on a GPU")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--only", choices=["inference", "training"])
    args = parser.parse_args()
    args.device = choose_device(args.device)
    cpu, cuda = args.device.type == "cpu", args.device.type == "cuda"
    args.precision = choose_precision(args.precision, args.device)
    args.batch_size = args.batch_size or (1 if cpu else 16)

    where = torch.cuda.get_device_name(args.device) if cuda else f"{args.device}, {torch.get_num_threads()} threads"
    print(f"{where}, {args.precision}, {args.size} size, batch {args.batch_size}, torch {torch.__version__}")
    print("| Mode | Model | ms | Times LayoutLM's | Peak MB |\n|---|---|---|---|---|")
    names = ["LayoutLM", "DeBERTa", "ERNIE-Layout, unfused", *(["ERNIE-Layout, fused"] if cuda else [])]
    for mode in [args.only] if args.only else ["inference", "training"]:
        compare(names, mode == "training", args)


if __name__ == "__main__":
    main()
