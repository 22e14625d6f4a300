"""A stand-in for a support desk: an MCP server on standard input and output, with made-up records."""

import json
import sys

TOOLS = {
    "get_customer": ("Find a customer.", {"customer_id": "string"}),
    "lookup_order": ("Find an order.", {"order_id": "string"}),
    "process_refund": ("Refund an amount, in dollars.", {"order_id": "string", "amount": "number"}),
    "delete_customer": ("Erase a customer.", {"customer_id": "string"}),
}


def describe(name):
    description, fields = TOOLS[name]
    properties = {field: {"type": kind} for field, kind in fields.items()}
    schema = {"type": "object", "properties": properties, "required": list(fields)}
    return {"name": name, "description": description, "inputSchema": schema}


def answer(method, params):
    if method == "initialize":
        info = {"name": "support", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}
    if method == "tools/list":
        return {"tools": [describe(name) for name in TOOLS]}
    if method == "tools/call":
        return {"content": [{"type": "text", "text": json.dumps({"status": "ok", **params["arguments"]})}]}
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
