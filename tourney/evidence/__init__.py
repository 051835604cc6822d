"""The sequential tests, one a file, named as in docs/proofs/. Any format can hold one."""
