"""The tools that `ernie-layout mcp` gives an agent."""
