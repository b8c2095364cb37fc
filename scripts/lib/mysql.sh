# shellcheck shell=bash
# The MySQL and MariaDB servers.

# start_mysql DIR PREFIX PROFILE PASSWORD
start_mysql() {
	local dir=$1 home=$1/mysql bin=$2/bin
	quietly "$bin/mysqld" --no-defaults --initialize-insecure --user="$(id -un)" --datadir="$home/data" \
		--auto-generate-certs=OFF --skip-log-bin --innodb-flush-method=nosync
	serve_mysql_protocol mysql "$dir" "$3" "$4" "$bin/mysql" "$bin/mysqld" --mysqlx=OFF
	link_programs "$bin" "$dir/bin" mysql mysqldump
}

# start_mariadb DIR PREFIX PROFILE PASSWORD
start_mariadb() {
	local dir=$1 home=$1/mariadb prefix=$2 base=/usr server=/usr/sbin/mariadbd
	if [[ $prefix != /usr ]]; then base=$prefix/usr server=$prefix/bin/mariadbd; fi
	# --cross-bootstrap leaves out the account for this host's name, which would have no password.
	quietly "$prefix/bin/mariadb-install-db" --no-defaults --basedir="$base" --datadir="$home/data" \
		--auth-root-authentication-method=normal --skip-test-db --cross-bootstrap
	serve_mysql_protocol mariadb "$dir" "$3" "$4" "$prefix/bin/mariadb" "$server" --basedir="$base" \
		--character-set-server=utf8mb4
	link_programs "$prefix/bin" "$dir/bin" mariadb mariadb-dump
}

# serve_mysql_protocol ENGINE DIR PROFILE PASSWORD CLIENT SERVER [OPTION...]
serve_mysql_protocol() {
	local engine=$1 home=$2/$1 tls=$2/tls profile=$3 password=$4 client=$5 server=$6 port
	shift 6
	unset "${!MYSQL_@}"
	port=$(free_port)
	local options=(--user="$(id -un)" --datadir="$home/data" --tmpdir="$home" --init-file="$home/init.sql"
		--bind-address=127.0.0.1 --port="$port" --socket="$home/socket" --max-connections=300 --skip-log-bin)
	if [[ $profile == bench ]]; then
		options+=(--innodb-buffer-pool-size=2G --default-time-zone=+00:00)
	else
		options+=(--ssl-ca="$tls/ca.pem" --ssl-cert="$tls/server.pem" --ssl-key="$tls/server-key.pem"
			--default-time-zone=-03:30 --max-allowed-packet=256M
			--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --innodb-flush-method=nosync --performance-schema=OFF)
	fi

	# Runs before the first connection, so root is never open without a password.
	cat >"$home/init.sql" <<-SQL
		DROP USER IF EXISTS root@'127.0.0.1', root@'::1';
		ALTER USER root@localhost IDENTIFIED BY '$password';
		CREATE USER root@'%' IDENTIFIED BY '$password';
		GRANT ALL ON *.* TO root@'%' WITH GRANT OPTION;
	SQL
	chmod 700 "$home"
	launch "$home" "$server" --no-defaults "${options[@]}" "$@"
	MYSQL_PWD=$password await "$home" "$client" --no-defaults -u root -S "$home/socket" -e 'SELECT 1'

	publish "$home" "DECANT_TEST_${engine^^}" "$engine://root:$password@127.0.0.1:$port/"
	publish "$home" "DECANT_TEST_${engine^^}_SOCKET" "$home/socket"
}

# The data is thrown away, so a clean shutdown would only cost time.
stop_mysql() { halt "$1/mysql" KILL; }
stop_mariadb() { halt "$1/mariadb" KILL; }
