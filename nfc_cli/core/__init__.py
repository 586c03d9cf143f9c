"""The library. It never prints and never imports click or rich."""
