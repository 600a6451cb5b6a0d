"""What edwards25519 and ristretto255 share: all but how points are encoded and compared."""
