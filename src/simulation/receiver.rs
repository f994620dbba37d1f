//! Simulates the services behind `--notify` and `--ping`, and logs what one run sends them.

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::sleep;

use super::scenario::ReceiverFaults;
use super::trace::SentNotice;
use super::world::World;
use crate::service::{Message, Receivers};

/// How long a request to a receiver that is down hangs before it fails.
const TIME_TO_FAIL: Duration = Duration::from_secs(15);

/// The receiver of one run's notices and pings.
pub struct SimulatedReceiver<'a> {
    /// The simulated site, which is used here only for its clock.
    pub world: &'a Mutex<World>,
    pub faults: &'a ReceiverFaults,
    /// Whether the run was started with `--notify`.
    pub expects_notices: bool,
    /// The notices that were delivered.
    pub notices: RefCell<Vec<SentNotice>>,
    /// The time of each ping, in seconds since the simulation began.
    pub pings: RefCell<Vec<u64>>,
}

impl SimulatedReceiver<'_> {
    fn now(&self) -> u64 {
        self.world.lock().unwrap().now().as_secs()
    }
}

impl Receivers for &SimulatedReceiver<'_> {
    fn takes_messages(&self) -> bool {
        self.expects_notices
    }

    async fn notify(&self, message: &Message) -> Result<(), String> {
        assert!(self.expects_notices, "a run without --notify has sent {}", message.text);
        let time = self.now();
        if self.faults.down.contains(&time) {
            sleep(TIME_TO_FAIL).await;
            return Err("it is down".into());
        }

        // The notice is delivered before the response, so the bot may be killed between the two.
        let notice = SentNotice { time, text: message.text.clone(), is_alarm: message.is_alarm };
        self.notices.borrow_mut().push(notice);
        if self.faults.response_delay > 0 {
            sleep(Duration::from_secs(self.faults.response_delay)).await;
        }
        Ok(())
    }

    async fn ping(&self) -> Result<(), String> {
        self.pings.borrow_mut().push(self.now());
        Ok(())
    }
}
