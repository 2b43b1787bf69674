version: 1
schema: [schema.sql]
queries: [queries.sql]
package: typed
