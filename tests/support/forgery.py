"""Changes the content of a store and gives it the right checksums again."""
from format_reader import Store, hash64, seal_hash


def only_block(path, table):
    """Returns the key and the bytes of a table's one block."""
    store = Store(path)
    with store.env.begin(store.env.open_db(table.encode(), create=False)) as transaction:
        ((key, block),) = transaction.cursor()
    store.env.close()
    return key, block


def with_block(data, key, block, changed):
    assert len(changed) == len(block)
    data = data.replace(block, changed).replace(key, key[:16] + hash64(changed).to_bytes(8, "big"))
    return data[:-24] + seal_hash(data).to_bytes(8, "little") + data[-16:]


def forged(path, table, old, new):
    """Returns a store's bytes with the first `old` in a table's one block replaced."""
    key, block = only_block(path, table)
    assert old in block
    return with_block(path.read_bytes(), key, block, block.replace(old, new, 1))
