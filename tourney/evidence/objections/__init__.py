"""The further conditions on a certificate."""
