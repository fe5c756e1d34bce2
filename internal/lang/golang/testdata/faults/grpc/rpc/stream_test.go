package rpc

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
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
	service := &monitor{fixed: fixed}
	stream, err := connect(t, service).Watch(t.Context(), &pb.HealthCheckRequest{})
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
