"""`python -m nfc_cli`, which is also what torchrun and accelerate launch."""

from nfc_cli.cli import main

if __name__ == "__main__":
    main()
