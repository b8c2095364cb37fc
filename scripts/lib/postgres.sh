# shellcheck shell=bash
# The PostgreSQL server.

# start_postgres DIR PREFIX PROFILE PASSWORD
start_postgres() {
	local dir=$1 home=$1/postgres bin=$2/bin profile=$3 password=$4 port as_owner=()
	unset "${!PG@}"
	port=$(free_port)

	cp "$dir"/tls/{ca,server,server-key}.pem "$home"
	chmod 600 "$home/server-key.pem"
	echo "$password" >"$home/password"
	if ((EUID == 0)); then
		chown -R nobody: "$home"
		as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
		"${as_owner[@]}" test -x "$bin/initdb" -a -w "$home" ||
			die "PostgreSQL runs as the user nobody, who cannot reach $bin or $home: choose folders that others may enter"
	fi
	cd "$home" || return
	quietly "${as_owner[@]}" "$bin/initdb" -D "$home/data" -U postgres -A scram-sha-256 --pwfile password \
		-E UTF8 --locale C.UTF-8 --no-sync

	cat >data/pg_hba.conf <<-CONF
		hostssl all decant_cert 127.0.0.1/32 cert
		host    all decant_cert 127.0.0.1/32 reject
		host    all all         127.0.0.1/32 scram-sha-256
		local   all all                      scram-sha-256
	CONF
	cat >>data/postgresql.conf <<-CONF
		listen_addresses = '127.0.0.1'
		port = $port
		unix_socket_directories = '$home'
		max_connections = 300
	CONF
	if [[ $profile == bench ]]; then
		cat <<-CONF
			shared_buffers = 2GB
			timezone = 'UTC'
		CONF
	else
		cat <<-CONF
			ssl = on
			ssl_ca_file = '$home/ca.pem'
			ssl_cert_file = '$home/server.pem'
			ssl_key_file = '$home/server-key.pem'
			timezone = 'Asia/Kolkata'
			fsync = off
			synchronous_commit = off
			full_page_writes = off
			wal_level = minimal
			max_wal_senders = 0
			max_wal_size = 256MB
		CONF
	fi >>data/postgresql.conf

	# The tests open thousands of sessions, each with a new database to read.
	local newer=()
	if [[ $profile == test && $("$bin/postgres" --describe-config) == *io_method* ]]; then
		newer=(-c io_method=sync -c scram_iterations=1)
	fi

	launch "$home" "${as_owner[@]}" "$bin/postgres" -D "$home/data" "${newer[@]}"
	local url=postgres://postgres:$password@127.0.0.1:$port/postgres
	await "$home" "$bin/psql" -X "$url" -c "CREATE ROLE decant_cert LOGIN SUPERUSER; ALTER ROLE postgres PASSWORD '$password'"

	link_programs "$bin" "$dir/bin" psql pg_dump pg_restore
	publish "$home" DECANT_TEST_POSTGRES "$url"
	publish "$home" DECANT_TEST_POSTGRES_SOCKET "$home/.s.PGSQL.$port"
}

# SIGQUIT skips the last checkpoint but still releases shared memory.
stop_postgres() { halt "$1/postgres" QUIT; }
