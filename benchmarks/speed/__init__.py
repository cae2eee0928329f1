"""The parts that benchmarks/throughput.py is made of."""
