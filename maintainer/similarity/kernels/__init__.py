"""The searches' compiled code, over plain arrays. It checks no bounds.

A change to any file here compiles every kernel anew, and a change elsewhere does not. So kernels
take their constants from this folder alone.
"""
