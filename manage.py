#!/usr/bin/env python
"""The same as the installed `intheknow` command."""

from newsrooms.cli import main

if __name__ == "__main__":
    main()
