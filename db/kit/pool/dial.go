package pool

import (
	"net"
	"strconv"
	"time"

	"github.com/decantdb/decant/job"
)

// Dialer returns a dialer whose connections fail 90 seconds after the network has gone silent.
func Dialer(timeout time.Duration) *net.Dialer {
	return &net.Dialer{Timeout: timeout, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 30 * time.Second, Interval: 10 * time.Second, Count: 6}}
}

// Timeout reads the option that limits the wait for a server, and returns usual if it is empty.
// It refuses 0, which some drivers take for no limit and others for their default.
func Timeout(option, seconds string, usual time.Duration) (time.Duration, error) {
	if seconds == "" {
		return usual, nil
	}
	n, err := strconv.ParseUint(seconds, 10, 16)
	if err != nil || n == 0 {
		return 0, job.Usagef("%s takes a number of seconds from 1 to 65535, not %q", option, seconds)
	}
	return time.Duration(n) * time.Second, nil
}
