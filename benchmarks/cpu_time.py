"""CPU time that also counts the Tesseract and LibreOffice which stay running between calls."""

import time

import psutil


def cpu_seconds() -> float:
    own = psutil.Process()
    running = sum(sum(child.cpu_times()[:4]) for child in own.children(recursive=True))
    return time.process_time() + sum(own.cpu_times()[2:4]) + running
