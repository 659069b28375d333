DO $$ BEGIN
  CREATE TYPE state AS ENUM ('open', 'paid');
END $$;

-- What customers have bought.
CREATE TABLE IF NOT EXISTS shop."orders" (
  id serial PRIMARY KEY,
  -- In cents.
  total numeric(10, 2) NOT NULL,
  key varchar(20) DEFAULT 'a;b',
  CONSTRAINT positive CHECK (total > 0),
  KEY by_total (total)
);

CREATE UNIQUE INDEX orders_by_key ON orders (key);

ALTER TABLE orders
  ADD COLUMN note text,
  DROP COLUMN key;

CREATE OR REPLACE VIEW large_orders AS
  SELECT * FROM orders WHERE total > 100;

CREATE FUNCTION order_total(wanted int) RETURNS numeric AS $body$
BEGIN
  CREATE TABLE scratch (a int);
  RETURN (SELECT total FROM orders WHERE id = wanted);
END;
$body$ LANGUAGE plpgsql;

GRANT CREATE TABLE TO clerk;

-- name: ListOrders :many
SELECT * FROM orders
ORDER BY id;
