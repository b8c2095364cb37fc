package pool

import (
	"net"
	"time"
)

// Dialer returns a dialer whose connections fail 90 seconds after the network has gone silent.
func Dialer(timeout time.Duration) *net.Dialer {
	return &net.Dialer{Timeout: timeout, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 30 * time.Second, Interval: 10 * time.Second, Count: 6}}
}
