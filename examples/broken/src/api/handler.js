export function handleOrder({ cents, quantity }) {
  if (!Number.isInteger(cents) || !Number.isInteger(quantity)) {
    return { status: 400, body: { error: "cents and quantity must be whole numbers" } };
  }
  return { status: 200, body: { total: cents * quantity } };
}
