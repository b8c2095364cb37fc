# shellcheck shell=bash
# Throwaway certificates for the test servers.

# certificate PATH COMMON_NAME [OPTION...] writes PATH.pem and PATH-key.pem.
certificate() {
	local path=$1 name=$2
	shift 2
	quietly openssl req -config /dev/null -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj "/CN=$name" \
		-out "$path.pem" -keyout "$path-key.pem" "$@"
}

make_certificates() {
	local tls=$1
	local authority=(-addext 'basicConstraints=critical,CA:TRUE' -addext keyUsage=keyCertSign)
	local signed=(-CA "$tls/ca.pem" -CAkey "$tls/ca-key.pem")
	mkdir "$tls"
	certificate "$tls/ca" "decant test CA" "${authority[@]}"
	certificate "$tls/other-ca" "decant other CA" "${authority[@]}"
	# Not valid for 127.0.0.1, so that a test can tell verify-ca from verify-full.
	certificate "$tls/server" localhost "${signed[@]}" -addext subjectAltName=DNS:localhost -addext extendedKeyUsage=serverAuth
	certificate "$tls/client" decant_cert "${signed[@]}" -addext extendedKeyUsage=clientAuth
	rm "$tls/ca-key.pem" "$tls/other-ca-key.pem"
}
