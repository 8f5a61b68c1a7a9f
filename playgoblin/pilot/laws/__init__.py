"""What the probes of the laws share."""
