"""Generated invoices, receipts, statements, forms and prose, with questions about them."""
