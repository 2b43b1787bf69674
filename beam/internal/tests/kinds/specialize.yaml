version: 1
schema: [schema.sql]
queries: [queries.sql]
package: kinds
out: .
beam: true
