import assert from "node:assert/strict";
import test from "node:test";
import { handleOrder } from "../src/api/handler.js";

test("an order's total is its price times its quantity", () => {
  assert.equal(handleOrder({ cents: 250, quantity: 3 }).body.total, 750);
});
