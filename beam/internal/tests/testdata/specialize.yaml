version: 1
schema: [../../../../generated/tpch/schema.sql]
queries: [../../../../generated/tpch/queries.sql, queries.sql]
package: tpch
out: .
