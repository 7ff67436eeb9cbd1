"""What a person can ask for. Services join the store to the engines, and enforce the rules about people's data."""
