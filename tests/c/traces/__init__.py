"""Shows on a wheel's own machine code that no secret decides a branch or an address. See docs/security.md."""
