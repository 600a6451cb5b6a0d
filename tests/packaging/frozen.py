"""A user's script, which `.ci/packaging` freezes with PyInstaller and runs where there is no Python."""

import sys
from pathlib import Path

import lanecurve

assert sys.frozen
# No import statement names these modules, the cffi back end, pyarrow, jinja2 or the page's template.
secrets, keys = lanecurve.ed25519.generate(100)
signatures = lanecurve.ed25519.sign(secrets, b"yes")
signatures[7, 0] ^= 1
rows = (
    f"{bytes(key).hex()},yes,{bytes(signature).hex()}\n"
    for key, signature in zip(keys, signatures, strict=True)
)
Path("ballots.csv").write_text("public_key,message,signature\n" + "".join(rows))
report = lanecurve.ballots.verify("ballots.csv", html="page.html")
assert (report.counts["rows"], report.counts["valid"]) == (100, 99)
assert "</html>" in Path("page.html").read_text(encoding="utf-8")
print("the frozen script works")
