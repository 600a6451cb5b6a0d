class Unproved(Exception):
    """The claim is false, or the prover cannot show that it is true."""


class Refused(Exception):
    """A CHECK of the checked build failed."""
