"""What lies between `lanecurve.ed25519` and the kernels: one chunk of rows at a time."""
