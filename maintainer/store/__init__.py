"""The record: tables, transactions and the audit chain. Only `erase` alters a sealed row."""
