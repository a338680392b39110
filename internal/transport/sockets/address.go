//go:build !js

package sockets

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// splitAddress fills in the defaults of an address to listen at: loopback, and any free port.
func splitAddress(address string) (host, port string, err error) {
	host, port, err = net.SplitHostPort(cmp.Or(address, ":"))
	if err != nil {
		return "", "", fmt.Errorf("an address is host:port, such as 0.0.0.0:7777: %w", err)
	}
	return cmp.Or(host, loopback), cmp.Or(port, "0"), nil
}

// bind opens a TCP and a UDP socket with the same port number.
func bind(host, port string) (tcp net.Listener, udp *net.UDPConn, err error) {
	// The port that the system picks for TCP may be taken for UDP.
	for range 20 {
		if tcp, err = net.Listen("tcp", net.JoinHostPort(host, port)); err != nil {
			return nil, nil, err
		}
		if udp, err = net.ListenUDP("udp", (*net.UDPAddr)(tcp.Addr().(*net.TCPAddr))); err == nil {
			return tcp, udp, nil
		}
		_ = tcp.Close()
		if port != "0" {
			break
		}
	}
	return nil, nil, err
}

// listenerURL returns the URL of a listener. Nobody can dial 0.0.0.0, so that is replaced by a name in the
// certificate, or else by the address at which the local network most likely reaches this machine.
func listenerURL(host string, port int, certificate *tls.Certificate, interfaces func() []net.Addr) string {
	if net.ParseIP(host).IsUnspecified() {
		host = cmp.Or(certifiedName(certificate), bestAddress(interfaces()))
	}
	u := url.URL{Scheme: "ws", Host: net.JoinHostPort(host, strconv.Itoa(port))}
	if certificate != nil {
		u.Scheme = "wss"
	}
	return u.String()
}

func certifiedName(certificate *tls.Certificate) string {
	if certificate == nil {
		return ""
	}
	leaf, err := x509.ParseCertificate(certificate.Certificate[0])
	if err != nil {
		return ""
	}
	for _, name := range leaf.DNSNames {
		if !strings.HasPrefix(name, "*") {
			return name
		}
	}
	if len(leaf.IPAddresses) > 0 {
		return leaf.IPAddresses[0].String()
	}
	return ""
}

// bestAddress returns the first IPv4 address that other machines could reach, or else the first such IPv6 one, or else loopback.
func bestAddress(addresses []net.Addr) string {
	var v6 string
	for _, address := range addresses {
		if subnet, ok := address.(*net.IPNet); ok && subnet.IP.IsGlobalUnicast() {
			if subnet.IP.To4() != nil {
				return subnet.IP.String()
			}
			v6 = cmp.Or(v6, subnet.IP.String())
		}
	}
	return cmp.Or(v6, loopback)
}

// interfaceAddresses returns the addresses of the interfaces that have a link. It leaves out those that it cannot read.
func interfaceAddresses() (all []net.Addr) {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagRunning != 0 {
			addresses, _ := i.Addrs()
			all = append(all, addresses...)
		}
	}
	return all
}
