"""`python -m alison` is the `alison` command."""

from alison.cli import main

if __name__ == "__main__":
    main()
