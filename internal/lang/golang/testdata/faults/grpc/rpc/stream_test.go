package rpc

import (
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	pb "google.golang.org/grpc/health/grpc_health_v1"
)

// A monitor tells a watcher the status, and then its changes. Unless it is fixed, it can miss one in between.
type monitor struct {
	pb.UnimplementedHealthServer
	fixed   bool
	mutex   sync.Mutex
	watcher chan pb.HealthCheckResponse_ServingStatus
}

func (m *monitor) subscribe(changes chan pb.HealthCheckResponse_ServingStatus) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.watcher = changes
}

func (m *monitor) set(status pb.HealthCheckResponse_ServingStatus) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.watcher != nil {
		m.watcher <- status
	}
}

func (m *monitor) Watch(_ *pb.HealthCheckRequest, stream pb.Health_WatchServer) error {
	changes := make(chan pb.HealthCheckResponse_ServingStatus, 1)
	if m.fixed {
		m.subscribe(changes)
	}
	if err := stream.Send(&pb.HealthCheckResponse{}); err != nil {
		return err
	}
	if !m.fixed {
		m.subscribe(changes)
	}
	return stream.Send(&pb.HealthCheckResponse{Status: <-changes})
}

func watch(t *testing.T, fixed bool) {
	listener, err := net.Listen("tcp", "localhost:0")
	require.NoError(t, err)
	server, service := grpc.NewServer(), &monitor{fixed: fixed}
	pb.RegisterHealthServer(server, service)
	go server.Serve(listener)
	defer server.GracefulStop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	defer conn.Close()
	stream, err := pb.NewHealthClient(conn).Watch(t.Context(), &pb.HealthCheckRequest{})
	require.NoError(t, err)
	_, err = stream.Recv()
	require.NoError(t, err)
	service.set(pb.HealthCheckResponse_SERVING)
	update, err := stream.Recv()
	require.NoError(t, err)
	require.Equal(t, pb.HealthCheckResponse_SERVING, update.GetStatus())
}

func TestBuggyStream(t *testing.T) { watch(t, false) }
func TestFixedStream(t *testing.T) { watch(t, true) }
