# Every later release must read this file as the test beside it says. Never change it.
version: 1
x-recent: &recent
  since: updated
  overlap: 1h
source: mysql://app:${PASSWORD}@db1/shop
target: postgres://app@db2/shop
if-exists: upsert
target-set: {work_mem: 64MB}
delimiter: ";"
report: nightly.json
steps:
  - name: orders
    chunk-size: 64MB
    batch-timeout: 2s
    without: [views, triggers]
    verify: yes
    tables:
      customers:
      orders:
        <<: *recent
        overlap: 10m
        columns: [id, "total:amount", updated]
        target-table: sales
  - source: prices.csv
    if-exists: ""
    target-set: []
    null: NA
    where: price > 0
  - queries:
      daily: SELECT $$a$$, '$${NOT_SET}'
      big: {query: SELECT * FROM orders, key: id, split-by: id, split-bounds: 1..9, split-chunks: 3}
  - name: log
    sql: INSERT INTO loads VALUES (?, ?, ?)
    param: ["${LABEL:-nightly}", null, 007]
