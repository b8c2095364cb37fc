//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// latency is what the contender distant has added to each round trip.
	latency = 20 * time.Millisecond
	// relayedJobs is fixed, as more jobs would hide more round trips.
	relayedJobs = 2
	// windowBytes is the most that a relay holds back in one direction, as Linux's greatest default TCP window would.
	windowBytes, readBytes = 6 << 20, 256 << 10
)

// relay returns the server as it is reached through a relay on loopback, which delays each direction by half a round trip.
func (s server) relay(roundTrip time.Duration) (_ server, stop func(), err error) {
	if s.admin.Host == "" {
		return s, func() {}, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return s, nil, err
	}
	go func(address string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				_ = client.Close()
				continue
			}
			go delay(far, client, roundTrip/2)
			go delay(client, far, roundTrip/2)
		}
	}(s.admin.Host)
	s.admin.Host = listener.Addr().String()
	return s, func() { _ = listener.Close() }, nil
}

// delay passes on what it reads after a while, and then its end.
func delay(to, from net.Conn, by time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	window, packets := semaphore.NewWeighted(windowBytes), make(chan packet, 1<<14)
	go func() {
		defer close(packets)
		for buffer := make([]byte, readBytes); ; {
			n, err := from.Read(buffer)
			_ = window.Acquire(context.Background(), int64(n)) // it fails only with its context
			if packets <- (packet{bytes.Clone(buffer[:n]), time.Now().Add(by)}); err != nil {
				return
			}
		}
	}()
	defer to.Close()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		if _, err := to.Write(p.data); err != nil {
			_ = from.Close()
		}
		window.Release(int64(len(p.data)))
	}
}

// judgeLatency prints how many round trips decant has waited for. They must be fewer than if each job waited once for each of its tables or batches.
func judgeLatency(w io.Writer, entries []*entry, tables int) error {
	const ordersBatches = 1100
	most := max(tables, ordersBatches) / relayedJobs
	var faults []error
	var lines []string
	for _, far := range entries {
		near := find(entries, far.route(), strings.Replace(far.name, distant, relayed, 1))
		if !far.isDistant() || far.err != nil || near == nil {
			continue
		}
		trips := (far.summary().wall - near.summary().wall) / latency.Seconds()
		tool := strings.TrimSuffix(far.label, " with latency")
		lines = append(lines, fmt.Sprintf("| %s | %s | %.1f | %.1f | %.0f |", far.title(), tool, near.summary().wall, far.summary().wall, trips))
		if trips > float64(most) {
			faults = append(faults, fmt.Errorf("goal missed: %s waited for %.0f round trips on %s, above %d", tool, trips, far.route(), most))
		}
	}
	printTable(w, fmt.Sprintf("| Route | Tool | Through a relay (s) | With %v more (s) | Round trips waited for |\n|---|---|--:|--:|--:|", latency), lines)
	return errors.Join(faults...)
}
