"""`python -m titlesmith`, which is also how torchrun and accelerate start it."""

from titlesmith.cli import main

main()
