"""The public Python API; `nfc_cli` re-exports these names."""
