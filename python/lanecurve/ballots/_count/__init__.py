"""From verdicts to totals: the roll, the votes and the choice among repeats."""
