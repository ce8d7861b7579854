from . import main

main(prog_name="ernie-layout")
