"""The measured parts of docs/performance.md. Each function takes a `Setup` and returns Markdown."""
