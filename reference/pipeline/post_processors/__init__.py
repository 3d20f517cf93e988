"""Post-processors change the tokens of a segment, and so can look across the ends of words."""

from .base import PostProcessor
from .fuse_unknown import FuseUnknown
from .space_filter import SpaceFilter

__all__ = ["FuseUnknown", "PostProcessor", "SpaceFilter"]
