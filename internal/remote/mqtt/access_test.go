package mqtt_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
	"tankd/internal/testkit/need"
)

// selfSigned writes a certificate for loopback that is its own authority.
func selfSigned(t *testing.T) (certFile, keyFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "club"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotAfter: time.Now().Add(time.Hour), NotBefore: time.Now().Add(-time.Hour),
		IsCA: true, BasicConstraintsValid: true,
	}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	if err := errors.Join(certErr, keyErr,
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return certFile, keyFile
}

func TestMosquittoWithTLSAndAPassword(t *testing.T) {
	t.Parallel()
	passwords := filepath.Join(t.TempDir(), "passwords")
	makePasswords := exec.Command(need.Program(t, "mosquitto_passwd"), "-b", "-c", passwords, "red", "swordfish")
	if out, err := makePasswords.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	brokerCert, brokerKey := selfSigned(t)
	tankCert, tankKey := selfSigned(t)
	m := mqtttest.StartMosquitto(t, "password_file "+passwords,
		"certfile "+brokerCert, "keyfile "+brokerKey, "cafile "+tankCert, "require_certificate true")
	good := mqtt.Endpoint{
		URL: "mqtts://" + m.Address, Username: "red", Password: "swordfish",
		CAFile: brokerCert, CertFile: tankCert, KeyFile: tankKey,
	}

	for remedy, spoil := range map[string]func(*mqtt.Endpoint){
		"check mqtt.username and mqtt.password": func(e *mqtt.Endpoint) { e.Password = "swordfish2" },
		"check mqtt.ca_file":                    func(e *mqtt.Endpoint) { e.CAFile = tankCert },
		"no connection":                         func(e *mqtt.Endpoint) { e.CertFile, e.KeyFile = "", "" },
	} {
		bad := good
		spoil(&bad)
		link := start(t, bad)
		line := string(link.log.Next(t).Payload)
		if !strings.Contains(line, remedy) || strings.Contains(line, "swordfish") || link.Connected() {
			t.Errorf("want %q and no password in: %s", remedy, line)
		}
		link.Close()
	}

	link := start(t, good)
	link.queue.Publish(mqtt.Message{Topic: "in", Payload: []byte("there and back")})
	link.in.Await(t, "there and back")
}

func TestUnusableEndpoints(t *testing.T) {
	const url = "mqtts://broker.invalid:8883"
	cert, key := selfSigned(t)
	for want, e := range map[string]mqtt.Endpoint{
		"mqtt.url":             {URL: "mqtt://red:swordfish@broker.invalid:1883"},
		"set mqtt.username":    {URL: url, Password: "swordfish"},
		"holds no certificate": {URL: url, CAFile: key},
		"mqtt.key_file":        {URL: url, CertFile: cert, KeyFile: cert},
	} {
		_, err := mqtt.New(mqtt.Options{Endpoint: e})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "swordfish") {
			t.Errorf("got %v, want %q and no password", err, want)
		}
	}
}
