"""The checks of `jobgate doctor`."""
