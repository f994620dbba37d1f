//! The simulated receivers of one launch.

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::sleep;

use super::scenario::ReceiverFaults;
use super::trace::Sent;
use super::world::World;
use crate::service::{Message, Receivers};

pub struct Owner<'a> {
    pub world: &'a Mutex<World>,
    pub faults: &'a ReceiverFaults,
    pub takes_messages: bool,
    pub messages: RefCell<Vec<Sent>>,
    pub pings: RefCell<Vec<u64>>,
}

impl Owner<'_> {
    fn now(&self) -> u64 {
        self.world.lock().unwrap().now().as_secs()
    }
}

impl Receivers for &Owner<'_> {
    fn takes_messages(&self) -> bool {
        self.takes_messages
    }

    async fn notify(&self, message: &Message) -> Result<(), String> {
        assert!(self.takes_messages, "a run without --notify has sent {}", message.text);
        let time = self.now();
        if self.faults.down.contains(&time) {
            sleep(Duration::from_secs(15)).await;
            return Err("it is down".into());
        }
        let sent = Sent { time, text: message.text.clone(), is_alarm: message.is_alarm };
        self.messages.borrow_mut().push(sent);
        if self.faults.answer_time > 0 {
            sleep(Duration::from_secs(self.faults.answer_time)).await;
        }
        Ok(())
    }

    async fn ping(&self) -> Result<(), String> {
        self.pings.borrow_mut().push(self.now());
        Ok(())
    }
}
