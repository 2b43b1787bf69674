version: 1
schema: [schema.sql]
queries: [queries.sql]
package: tpch
out: .
profiles: ../../profiles/tpch
