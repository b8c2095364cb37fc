package postgres

import "context"

// identity names the running server and the database. A standby shares its system identifier with the primary
// whose tables it shows, but so does a restored backup: a source lists that only while it is in recovery.
func (c *conn) identity(ctx context.Context) ([]string, error) {
	rows, err := c.query(ctx, `SELECT pg_catalog.current_database(), extract(epoch FROM pg_catalog.pg_postmaster_start_time()), pg_catalog.pg_is_in_recovery(),
		EXISTS (SELECT 1 FROM pg_catalog.pg_proc WHERE proname = 'pg_control_system' AND oid < `+firstUserOID+` AND pg_catalog.has_function_privilege(oid, 'EXECUTE'))`)
	if err != nil {
		return nil, err
	}
	database, standby, readable := rows[0][0], rows[0][2] == "t", rows[0][3] == "t"
	names := []string{"postgres started " + rows[0][1] + " " + database}
	if readable && (standby || c.writes) {
		// Some services that speak the protocol have the function, and refuse to run it.
		if rows, err := c.query(ctx, "SELECT system_identifier FROM pg_catalog.pg_control_system()"); err == nil {
			names = append(names, "postgres system "+rows[0][0]+" "+database)
		} else if c.Broken() {
			return nil, err
		}
	}
	return names, nil
}
