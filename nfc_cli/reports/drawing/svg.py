"""The SVG drawing lives beside the tree type, which draws itself in notebooks."""

from nfc_cli.core.trees.svg import tree_svg

__all__ = ["tree_svg"]
