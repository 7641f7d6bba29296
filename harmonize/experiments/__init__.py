"""Convert, train UDPipe, parse and score."""
